/*
 * Drives `aries dap` with Microsoft's test client. Every message from Aries is then type-checked, by the TypeScript
 * compiler, against the declarations that are generated from the protocol's specification.
 *
 * usage: node sessions.js ARIES, in a folder that has cases/ and the assembly programs of dap_test.c
 */
'use strict';
const assert = require('assert').strict;
const childProcess = require('child_process');
const fs = require('fs');
const path = require('path');
const {DebugClient} = require('@vscode/debugadapter-testsupport');

const ROCKS = path.resolve('cases/source/rocks.cof');
const SOURCE = {path: path.resolve('cases/source/rocks.c')};
const MPE_3 = 4;
const messages = [];

class Client extends DebugClient {
    constructor() {
        super(process.argv[2], 'dap', 'aries');
        this.defaultTimeout = 60000;
        this.output = {console: '', stdout: '', stderr: ''};
        this.on('output', ({body}) => (this.output[body.category] += body.output));
        this.seen = 0;
    }

    dispatch(text) {
        const message = JSON.parse(text);
        assert.equal(message.seq, ++this.seen);
        messages.push(message);
        super.dispatch(text);
    }

    async ask(command, parameters) {
        return (await this.send(command, parameters)).body;
    }

    /* Makes a request, and returns the body of the event that it leads to. */
    async until(event, command, parameters) {
        const [happened] = await Promise.all([this.waitForEvent(event), this.send(command, parameters)]);
        return happened.body;
    }

    async move(command, parameters) {
        const stop = await this.until('stopped', command, {threadId: MPE_3, ...parameters});
        this.frames = (await this.ask('stackTrace', {threadId: stop.threadId})).stackFrames;
        return `${stop.reason} in ${this.frames[0].name}:${this.frames[0].line}`;
    }

    async value(expression, level = 0) {
        return (await this.ask('evaluate', {expression, frameId: this.frames[level].id, context: 'watch'})).result;
    }

    async parts(whole, range) {
        const {variables} = await this.ask('variables', {variablesReference: whole.variablesReference, ...range});
        return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
    }

    async scope(name, level = 0) {
        return (await this.ask('scopes', {frameId: this.frames[level].id})).scopes.find((each) => each.name === name);
    }

    async open(launch) {
        await this.initializeRequest();
        await this.until('initialized', 'launch', {headless: true, ...launch});
    }
}

const sessions = {
    async linesAndVariables(client) {
        await client.open({program: ROCKS});
        const {breakpoints} = await client.ask('setBreakpoints', {
            source: SOURCE,
            breakpoints: [{line: 18, condition: 'step == 2 && rock->x == 10'}, {line: 99}, {line: 19, condition: 'no'}],
        });
        assert.deepEqual(breakpoints.map((each) => each.verified), [true, false, false]);
        assert.equal(await client.move('configurationDone'), 'breakpoint in move:18');
        assert.deepEqual(client.frames.map((frame) => frame.name), ['move', 'run', 'start']);
        assert.equal(client.frames[0].source.path, SOURCE.path);
        assert.deepEqual((await client.ask('threads')).threads.map((each) => each.id), [1, 2, 3, 4]);
        assert.equal(await client.value('rock->next->x'), '20');
        assert.equal(await client.value('rock->size'), '1 LARGE');
        assert.equal(await client.value('i', 1), '1');
        await assert.rejects(client.value('i'), /'i' is no number/);

        const locals = await client.parts(await client.scope('Locals'));
        assert.deepEqual(Object.keys(locals), ['rock', 'step', 'distance']);
        const next = (await client.parts(locals.rock)).next;
        assert.equal((await client.parts(next)).speed.value, '3');
        assert.equal((await client.parts(next)).speed.evaluateName, 'rock->next->speed');
        const {rocks} = await client.parts(await client.scope('Globals'));
        assert.deepEqual(Object.keys(await client.parts(rocks, {start: 1, count: 1})), ['[1]']);
        const registers = await client.parts(await client.scope('Registers'));
        assert.equal(registers.pc.memoryReference, client.frames[0].instructionPointerReference);
        const memory = await client.ask('readMemory', {memoryReference: rocks.memoryReference, offset: 20, count: 8});
        assert.equal(Buffer.from(memory.data, 'base64').toString('hex'), '0000000a00000002');
        assert.equal((await client.ask('readMemory', {memoryReference: '0x10', count: 8})).unreadableBytes, 8);
        const look = await client.ask('evaluate', {expression: 'info args', context: 'repl'});
        assert.match(look.result, /step = 2/);

        assert.equal(await client.move('next'), 'step in move:19');
        const cycles = (await client.parts(await client.scope('Cycles')))['since the last stop'].value;
        assert.ok(cycles >= 19 && client.output.console.includes(`+${cycles} cycles since the last stop`));
        assert.equal(await client.move('stepBack'), 'step in move:18');
        assert.equal((await client.parts(await client.scope('Cycles')))['since the last stop'].value, `-${cycles}`);
        assert.equal(await client.move('stepOut'), 'step in run:32');
        assert.equal(await client.move('stepIn'), 'step in run:33');
        assert.equal(await client.move('stepIn'), 'step in move:17');
        assert.equal(await client.move('reverseContinue'), 'breakpoint in move:18');
        assert.equal(await client.value('rock->x'), '10');

        const {variablesReference} = await client.scope('Locals');
        assert.equal((await client.ask('setVariable', {variablesReference, name: 'distance', value: '7'})).value, '7');
        assert.equal((await client.ask('setExpression', {expression: 'score', value: 'score + 100'})).value, '101');
        assert.equal(await client.move('next'), 'step in move:19');
        assert.equal(await client.value('rock->y'), '9');
        const ended = client.waitForEvent('terminated');
        assert.equal((await client.until('exited', 'continue', {threadId: MPE_3})).exitCode, 157);
        await ended;
    },

    async otherBreakpoints(client) {
        await client.open({program: ROCKS, stopOnEntry: true});
        assert.equal(await client.move('configurationDone'), 'entry in start:7');
        await client.ask('setFunctionBreakpoints', {breakpoints: [{name: 'move', hitCondition: '4'}]});
        assert.equal(await client.move('continue'), 'function breakpoint in move:17');
        assert.equal(await client.value('step'), '2');
        await client.ask('setFunctionBreakpoints', {breakpoints: []});

        const here = client.frames[0].instructionPointerReference;
        const range = {memoryReference: here, instructionOffset: -9, instructionCount: 12};
        const {instructions} = await client.ask('disassemble', range);
        assert.equal(instructions.length, 12);
        assert.deepEqual([instructions[0].symbol, instructions[9].address, instructions[9].line], ['_move', here, 17]);
        const instructionReference = instructions[10].address;
        await client.ask('setInstructionBreakpoints', {breakpoints: [{instructionReference}]});
        assert.equal(await client.move('continue'), 'instruction breakpoint in move:17');
        await client.ask('setInstructionBreakpoints', {breakpoints: []});
        await client.move('next', {granularity: 'instruction'});
        assert.equal(client.frames[0].instructionPointerReference, instructions[11].address);

        const {dataId} = await client.ask('dataBreakpointInfo', {name: 'rocks[2].y', frameId: client.frames[0].id});
        await client.ask('setDataBreakpoints', {breakpoints: [{dataId, accessType: 'write'}]});
        assert.equal(await client.move('continue'), 'data breakpoint in move:19');
        assert.equal(await client.value('rocks[2].y'), '9');
        const {variablesReference} = await client.scope('Registers');
        assert.equal((await client.ask('dataBreakpointInfo', {variablesReference, name: 'r0'})).dataId, null);
        await assert.rejects(client.send('next', {threadId: 2}), /MPE 1 is halted/);
        await client.until('terminated', 'terminate');
    },

    async breakpointsWhileRunning(client) {
        await client.open({program: path.resolve('counter.s'), args: ['--bare', '--mpe', '3']});
        await client.send('configurationDone');
        await client.ask('threads');
        assert.match(await client.move('pause'), /^pause in start/);
        await client.send('continue', {threadId: MPE_3});
        const source = {path: path.resolve('counter.s')};
        assert.equal(await client.move('setBreakpoints', {source, breakpoints: [{line: 2}]}), 'breakpoint in start:2');
    },

    async guestOutput(client) {
        await client.open({program: path.resolve('cases/bios/hello.cof')});
        await client.until('terminated', 'configurationDone');
        assert.match(client.output.stdout, /hello 1234abcd/);
    },

    async fault(client) {
        await client.open({program: path.resolve('fault.s'), args: ['--bare', '--mpe=3']});
        assert.equal(await client.move('configurationDone'), 'exception in start:2');
        assert.match((await client.ask('exceptionInfo', {threadId: MPE_3})).description, /store to \$00000010/);
        assert.equal((await client.until('exited', 'continue', {threadId: MPE_3})).exitCode, 3);
    },

    async breakpointsBeforeTheLaunch(client) {
        await client.until('initialized', 'initialize', {adapterID: 'aries', linesStartAt1: false});
        const {breakpoints} = await client.ask('setBreakpoints', {source: SOURCE, breakpoints: [{line: 20}]});
        assert.equal(breakpoints[0].verified, false);
        await client.send('configurationDone');
        const changed = client.waitForEvent('breakpoint');
        assert.equal(await client.move('launch', {program: ROCKS, headless: true}), 'breakpoint in run:24');
        assert.equal((await changed).body.breakpoint.id, breakpoints[0].id);
    },

    async mistakes(client) {
        await assert.rejects(client.initializeRequest({adapterID: 'aries', pathFormat: 'uri'}), /pathFormat/);
        await client.initializeRequest();
        await assert.rejects(client.send('stackTrace', {threadId: 1}), /no program has been launched/);
        await assert.rejects(client.send('launch', {program: 'missing.cof'}), /missing.cof: No such file/);
        await assert.rejects(client.send('launch', {program: ROCKS, args: ['--nonsense']}), /unknown option/);
        await assert.rejects(client.send('launch', {program: ROCKS, args: 'x'}), /list/);
        await client.until('initialized', 'launch', {program: ROCKS, stopOnEntry: true});
        assert.match(client.output.console, /no window can be opened/);
        await client.move('configurationDone');
        await assert.rejects(client.send('stackTrace', {threadId: 9}), /threads are 1 to 4/);
        await assert.rejects(client.send('scopes', {frameId: -5}), /no such frame/);
        await assert.rejects(client.send('variables', {variablesReference: 77}), /not one of this stop/);
        await assert.rejects(client.send('restartFrame', {frameId: 1}), /does not have the request/);
    },
};

function typeOf(message) {
    const name = message.event || message.command;
    if (message.success === false)
        return 'ErrorResponse';
    return name[0].toUpperCase() + name.slice(1) + (message.event ? 'Event' : 'Response');
}

/* The last message is wrong on purpose, and the compiler fails if it finds nothing wrong with that. */
function checkAgainstSpecification() {
    const declarations = require.resolve('@vscode/debugprotocol').replace(/\.js$/, '');
    const lines = messages.map((each, i) => `const m${i}: DebugProtocol.${typeOf(each)} = ${JSON.stringify(each)};`);
    fs.writeFileSync('messages.ts', [
        `import {DebugProtocol} from ${JSON.stringify(declarations)};`,
        ...lines,
        '// @ts-expect-error',
        'const wrong: DebugProtocol.StoppedEvent = {seq: 1, type: "event", event: "stopped", body: {}};',
    ].join('\n'));
    const options = ['--strict', '--noEmit', '--skipLibCheck', '--lib', 'es5', '--typeRoots', 'none'];
    childProcess.execFileSync('tsc', [...options, 'messages.ts'], {stdio: 'inherit'});
}

async function main() {
    for (const [name, session] of Object.entries(sessions)) {
        const client = new Client();
        console.log(name);
        await client.start();
        const exit = new Promise((resolve) => client._adapterProcess.on('exit', resolve));
        await session(client);
        await client.disconnectRequest();
        assert.equal(await exit, 0);
    }
    checkAgainstSpecification();
    console.log(`${messages.length} messages conform`);
}

/* Node just ends if Aries dies while an answer is awaited. */
process.exitCode = 1;
main().then(() => (process.exitCode = 0)).catch((error) => {
    console.error(error);
    process.exit(1);
});
