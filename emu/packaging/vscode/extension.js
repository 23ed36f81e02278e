/* Starts `aries dap` in the workspace's folder, and has it look there for sources. */
'use strict';
const vscode = require('vscode');

function createDebugAdapterDescriptor(session) {
    const program = vscode.workspace.getConfiguration('aries').get('path');
    const folder = session.workspaceFolder;
    return new vscode.DebugAdapterExecutable(program, ['dap'], folder ? {cwd: folder.uri.fsPath} : {});
}

/* Without a launch.json, the configuration is empty, and the assembly file in the editor is run. */
function resolveDebugConfiguration(folder, given) {
    const configuration = {type: 'aries', request: 'launch', name: 'Debug in Aries', program: '${file}', ...given};
    if (folder)
        configuration.args = [...(configuration.args || []), '--source-dir', folder.uri.fsPath];
    return configuration;
}

exports.activate = (context) => {
    context.subscriptions.push(
        vscode.debug.registerDebugAdapterDescriptorFactory('aries', {createDebugAdapterDescriptor}),
        vscode.debug.registerDebugConfigurationProvider('aries', {resolveDebugConfiguration}));
};
