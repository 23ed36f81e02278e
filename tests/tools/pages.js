// What pages_test.c has Chromium do. It knows a page only by what is on it: its elements, and its canvases' pixels.
/* exported testPages */
'use strict';

const LEFT = 86; // of the profile's charts, for their labels

function expect(found, wanted) {
    if (!(wanted instanceof RegExp ? wanted.test(found) : found === wanted))
        throw new Error(`found "${found}", and not "${wanted}"`);
}

// `x` and `y` are from the element's top left.
function send(target, type, x, y, more = {}) {
    const { left, top } = target.getBoundingClientRect();
    const kind = type === 'wheel' ? WheelEvent : PointerEvent;
    target.dispatchEvent(new kind(type, { clientX: left + x, clientY: top + y, bubbles: true, ...more }));
}

function colourAt(canvas, x, y) {
    const pen = document.createElement('canvas').getContext('2d');
    pen.drawImage(canvas, -Math.floor(x), -Math.floor(y));
    return pen.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
}

const across = (chart, share) => LEFT + share * (chart.clientWidth - LEFT);
const button = (page, text) => [...page.querySelectorAll('button')].find(each => each.textContent === text);

function partsOfProfile(page) {
    const [frames, timeline, range, tip] = ['frames', 'timeline', 'range', 'tip'].map(id => page.getElementById(id));
    const tipAt = (target, x, y) => {
        send(target, 'pointermove', x, y);
        return tip.hidden ? '' : tip.textContent;
    };
    return { frames, timeline, range, tipAt };
}

const tests = {
    'profile.html'(page) {
        const { frames, timeline, range, tipAt } = partsOfProfile(page);
        expect(range.textContent, 'Frames 8.00 to 16.00: 7,207,200 cycles');
        expect(frames.getAttribute('aria-description'), /^frame 8, frame 10, .*frame 16$/);
        expect(colourAt(frames, across(frames, 4.5 / 8), 20), /^2[23]\d,7\d,7\d$/);
        expect(colourAt(frames, across(frames, 1.5 / 8), 20), '0,0,0');
        expect(tipAt(frames, across(frames, 4.5 / 8), 20), /^The picture at frame 11: 3 frames, 50.0 ms\n/);
        send(frames, 'click', across(frames, 4.5 / 8), 20);
        expect(range.textContent, 'Frames 11.00 to 14.00: 2,702,700 cycles');
        expect(tipAt(timeline, across(timeline, 0.02), 10), /^Critical path at frame 11.0.*\nMPE 1: first_job\n/);
        expect(tipAt(timeline, across(timeline, 0.5), 10), /\nMPE 3: start > chore\n.* 100.0% working/);
        expect(tipAt(timeline, across(timeline, 0.9), 10), /waiting for video/);
        expect(colourAt(timeline, across(timeline, 0.5), 18), '138,79,208');

        send(timeline, 'wheel', LEFT, 10, { deltaY: -200 });
        expect(range.textContent, /^Frames 11.00 to 12.50/);
        send(timeline, 'pointerdown', across(timeline, 0.75), 10, { buttons: 1 });
        send(timeline, 'pointermove', across(timeline, 0.25), 10, { buttons: 1 });
        expect(range.textContent, /^Frames 11.75 to 13.25/);
        timeline.dispatchEvent(new KeyboardEvent('keydown', { key: '+' }));
        expect(timeline.getAttribute('aria-description'), /^frame 12.2, /);
        for (let times = 0; times < 30; times++)
            button(page, 'Zoom in').click();
        expect(range.textContent, /: 40 cycles$/);
        button(page, 'Next picture').click();
        expect(range.textContent, /^Frames 14.00 to 15.00/);

        const table = [...page.querySelectorAll('summary')].find(each => each.textContent.startsWith('chore:'));
        const working = table.textContent.match(/([\d,]+) working/)[1];
        expect(tipAt(button(page, 'chore'), 1, 1), new RegExp(`^chore\n${working} working cycles`));
        expect(button(page, 'first_job').offsetWidth < page.getElementById('flame').offsetWidth / 3, true);
        button(page, 'first_job').click();
        expect(button(page, 'first_job').offsetWidth, page.getElementById('flame').offsetWidth);
        expect(button(page, 'chore'), undefined);
    },

    'worst.html'(page) {
        const { frames, timeline, range, tipAt } = partsOfProfile(page);
        expect(range.textContent, /^Frames 11.00 to 14.00/);
        expect(button(page, 'chore') !== undefined, true);
        page.querySelectorAll('a[data-frame]')[1].click();
        expect(range.textContent, /: 900,900 cycles$/);
        expect(button(page, 'chore'), undefined);
        send(frames, 'click', across(frames, 28.5 / 30), 100);
        expect(range.textContent, 'Frames 28.00 to 29.00: 900,900 cycles, not profiled');
        expect(tipAt(timeline, across(timeline, 0.5), 35), /was not profiled/);
    },

    'brief.html'(page) {
        const { frames, timeline, range, tipAt } = partsOfProfile(page);
        send(frames, 'click', 200, 20);
        button(page, 'Slowest').click();
        expect(range.textContent, /^Frames 0.00000 to 0.0000\d: \d\d cycles$/);
        expect(tipAt(timeline, across(timeline, 0.5), 35), /^MPE 0 at .*\nMPE 0: start\n/);
    },

    async 'index.html'(page) {
        for (let tries = 0; tries < 1000 && !page.querySelector('canvas'); tries++)
            await new Promise(resolve => setTimeout(resolve, 20));
        const [canvas, zoom, table] = ['canvas', 'output', 'table'].map(tag => page.querySelector(tag));
        const cells = name => [...table.rows].find(row => row.cells[0].textContent === name).querySelectorAll('td');
        const valueOf = (name, side) => Number(cells(name)[side].textContent);
        expect(zoom.textContent, '45\u00d7');
        send(canvas, 'pointermove', 2.5 * 45, 1.5 * 45);
        expect(table.caption.textContent, 'Pixel (2, 1)');
        expect(['Y', 'Cr', 'Cb', 'alpha'].map(name => valueOf(name, 1)).join(), `${0x30 + 18},${0x70},${0x80},0`);
        expect(table.querySelector('.differs'), null);
        const colour = ['red', 'green', 'blue'].map(name => valueOf(name, 1));
        expect(colourAt(canvas, 2.5 * 45, 1.5 * 45), colour.map(level => Math.floor(level * 0.45)).join());
        page.querySelectorAll('input')[1].click();
        expect(colourAt(canvas, 2.5 * 45, 1.5 * 45), colour.join());
        expect(colour[1] > colour[0] + 20, true); // Cr is low, so it is green, and neither grey nor the raw values

        button(page, 'Next difference').click();
        expect(table.caption.textContent, 'Pixel (5, 3)');
        expect(valueOf('Y', 1) - valueOf('Y', 0), 4);
        expect(table.querySelector('.differs th').textContent, 'Y');
        send(canvas, 'wheel', 0, 0, { deltaY: -100 });
        expect(zoom.textContent, '64\u00d7');
        send(canvas, 'pointerdown', 200, 10, { buttons: 1 });
        send(canvas, 'pointermove', 200 - 128, 10, { buttons: 1 });
        send(canvas, 'pointermove', 10, 10);
        expect(table.caption.textContent, 'Pixel (2, 0)');
    },
};

async function testPages(names) {
    let verdict = 'passed';
    for (const name of names.split(' ')) {
        const frame = Object.assign(document.createElement('iframe'), { src: name, width: 1150, height: 800 });
        await new Promise(resolve => {
            frame.onload = resolve;
            document.body.appendChild(frame);
        });
        try {
            await tests[name](frame.contentDocument);
            expect(frame.contentWindow.performance.getEntriesByType('resource').length, 0);
        } catch (error) {
            verdict = `${name}: ${error.stack}`;
        }
        frame.remove();
    }
    document.body.replaceChildren(verdict);
}
