// The charts of the HTML profile: frame times, the timeline and the flame graph. page_data.c writes what they show.
// Times are cycles of the bus clock since reset. Names come from the user's program, so they are only ever set as text.
'use strict';

const CORES = 4;
const PATH_LANE = 4;
const CYCLES_A_MS = 54000;
const CORE_COLOURS = ['#2f6fdb', '#1a9e77', '#d9730d', '#8a4fd0'];
const [INK, GREY, TRACK, SLOW] = ['#1d2330', '#5b6475', '#f0f2f5', '#e5484d'];
const BUS_NAMES = ['Main Bus', 'Other Bus', 'Comm Bus'];
const WAIT_NAMES = ['', '', '', 'waiting for the Comm Bus', 'waiting for another core', 'waiting for video',
    'waiting for a timer', 'in an empty loop', 'halted']; // by span_state
const HALTED = 8;
const [LEFT, AXIS, LOAD_HEIGHT, ROW, GAP, MOST_ROWS, SHORTEST_VIEW] = [86, 20, 20, 14, 8, 7, 40];

const element = id => document.getElementById(id);
const grouped = count => Math.round(count).toLocaleString('en-US');
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
const percent = (part, whole) => `${(100 * part / whole).toFixed(1)}%`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const tint = (colour, opacity) => colour + Math.round(255 * opacity).toString(16).padStart(2, '0');

// The index of the last item that starts at or before `time`, or 0.
function indexAt(items, time) {
    let low = 0;
    for (let high = items.length; high - low > 1;) {
        const middle = (low + high) >> 1;
        if (items[middle].start <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

// The data

function readProfile(stored) {
    const contexts = [];
    for (const [name, mpe, parentIndex, working, total, calls] of stored.contexts) {
        const parent = contexts[parentIndex];
        const context = { name, mpe, parent, working, total, calls, children: [] };
        context.chain = [...(parent ? parent.chain : []), context];
        if (parent)
            parent.children.push(context);
        contexts.push(context);
    }
    const lanes = stored.lanes.map(numbers => {
        const spans = [];
        for (let at = 0, start = stored.start; at < numbers.length; start += numbers[at], at += 5) {
            const [length, work, dma, context, wait] = numbers.slice(at, at + 5);
            spans.push({ start, end: start + length, work, dma, context: contexts[context], wait });
        }
        return spans;
    });
    const end = stored.start + stored.length;
    const buses = stored.buses.map(loads => loads.map((load, step) => {
        const start = stored.start + step * stored.busStep;
        const length = Math.min(stored.busStep, end - start);
        return { start, end: start + length, work: length * load / 100, dma: 0, wait: HALTED };
    }));
    return { ...stored, end, contexts, lanes, buses };
}

function readRun(stored) {
    let start = stored.firstCycle;
    const frames = stored.frames.map(([cycles, flips, ...busy], index) => {
        start += cycles;
        return { number: stored.firstFrame + index, start: start - cycles, end: start, flips, busy };
    });
    const lengths = new Map(stored.pictures);
    const pictures = [];
    for (let index = 0; index < frames.length; index += pictures[pictures.length - 1].frames) {
        const first = frames[index];
        let end = index + (lengths.get(first.number) || 1);
        while (!lengths.has(first.number) && end < frames.length && !frames[end].flips)
            end++;
        const own = frames.slice(index, end);
        pictures.push({
            frame: first.number, frames: own.length, start: first.start, end: own[own.length - 1].end,
            isTimed: lengths.has(first.number),
            working: CORE_COLOURS.map((_, mpe) => own.reduce((sum, frame) => sum + frame.busy[mpe], 0)),
        });
    }
    const unfinished = { number: stored.firstFrame + frames.length, start, end: start + stored.fieldCycles };
    return {
        ...stored, frames, pictures, clock: [...frames, unfinished], profiles: stored.profiles.map(readProfile),
        start: stored.firstCycle, end: Math.max(stored.lastCycle, stored.firstCycle + 1),
    };
}

const run = readRun(JSON.parse(element('data').textContent));
const view = { start: run.start, end: run.end, profile: null };

function frameAt(time) {
    const frame = run.clock[indexAt(run.clock, time)];
    return frame.number + Math.max(0, (time - frame.start) / (frame.end - frame.start));
}

function timeOfFrame(number) {
    const frame = run.clock[clamp(Math.floor(number) - run.firstFrame, 0, run.clock.length - 1)];
    return frame.start + (number - frame.number) * (frame.end - frame.start);
}

// Drawing

// Sizes the canvas for the screen. The chart maps times to its width, less the labels on the left.
function openChart(canvas, height, range) {
    const width = Math.max(canvas.clientWidth, 2 * LEFT);
    const ratio = window.devicePixelRatio;
    canvas.style.height = `${height}px`;
    canvas.width = width * ratio;
    canvas.height = height * ratio;
    const pen = canvas.getContext('2d');
    pen.scale(ratio, ratio);
    pen.font = '12px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    const scale = (width - LEFT) / (range.end - range.start);
    return {
        pen, width, height, scale, start: range.start, end: range.end,
        x: time => clamp(LEFT + (time - range.start) * scale, LEFT, width),
        box(colour, ...area) {
            pen.fillStyle = colour;
            pen.fillRect(...area);
        },
        text(words, x, y, colour = INK, align = 'left') {
            pen.fillStyle = colour;
            pen.textAlign = align;
            pen.fillText(words, x, y);
        },
    };
}

function timeUnder(event, range) {
    const area = event.currentTarget.getBoundingClientRect();
    return range.start + (event.clientX - area.left - LEFT) / (area.width - LEFT) * (range.end - range.start);
}

// 1, 2 or 5 times a power of ten.
function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least));
    return power * [1, 2, 5, 10].find(factor => factor * power >= least);
}

function drawAxis(chart) {
    const [first, last] = [frameAt(chart.start), frameAt(chart.end)];
    const step = roundStep((last - first) * 130 / (chart.width - LEFT));
    const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    const labels = [];
    for (let tick = Math.ceil(first / step - 1e-6); tick * step <= last; tick++) {
        const x = chart.x(timeOfFrame(tick * step));
        const label = `frame ${(tick * step).toFixed(digits)}`;
        labels.push(label);
        chart.box(GREY, Math.min(x, chart.width - 1), chart.height - AXIS, 1, 4);
        chart.text(label, Math.min(x, chart.width - chart.pen.measureText(label).width / 2), chart.height - 8, GREY,
            'center');
    }
    chart.pen.canvas.setAttribute('aria-description', labels.join(', '));
}

function showTip(event, lines) {
    const tip = element('tip');
    tip.hidden = !lines;
    if (!lines)
        return;
    tip.textContent = lines.join('\n');
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, window.innerWidth - tip.offsetWidth - 20))}px`;
    const fitsBelow = event.clientY + 18 + tip.offsetHeight < window.innerHeight;
    tip.style.top = `${fitsBelow ? event.clientY + 18 : event.clientY - 8 - tip.offsetHeight}px`;
}

// Frame times

const isSlow = picture => picture.isTimed && picture.frames > run.usualFrames;
const allWork = picture => picture.working.reduce((sum, cycles) => sum + cycles);

function slowestOf(pictures) {
    const excess = (one, other) =>
        one.isTimed - other.isTimed || one.frames - other.frames || allWork(one) - allWork(other);
    return pictures.reduce((slowest, picture) => excess(picture, slowest) > 0 ? picture : slowest, pictures[0]);
}

function drawFrames() {
    const chart = openChart(element('frames'), 170, run);
    const floor = chart.height - AXIS;
    const most = run.pictures.reduce((longest, each) => Math.max(longest, each.isTimed ? each.frames : 1), 1);
    const y = cycles => floor - Math.min(1, cycles / run.fieldCycles / most) * (floor - 10);
    const viewWidth = Math.max(2, chart.x(view.end) - chart.x(view.start));
    if (view.end - view.start < run.end - run.start)
        chart.box(tint(CORE_COLOURS[0], 0.12), chart.x(view.start), 0, viewWidth, chart.height);
    for (const picture of [...run.pictures.filter(each => !isSlow(each)), ...run.pictures.filter(isSlow)]) {
        const width = chart.x(picture.end) - chart.x(picture.start);
        const top = y(picture.frames * run.fieldCycles);
        const colour = isSlow(picture) ? tint(SLOW, width > 8 ? 0.4 : 1) : picture.isTimed ? '#ccd2dc' : '#e6e9ee';
        chart.box(colour, chart.x(picture.start), top, width > 4 ? width - 1 : Math.max(width + 0.5, 2), floor - top);
    }
    for (let frames = 0; frames <= most; frames += Math.max(1, roundStep(most / 5))) {
        chart.box(tint(INK, 0.2), LEFT, y(frames * run.fieldCycles), chart.width, 1);
        chart.text(counted(frames, 'frame'), LEFT - 6, y(frames * run.fieldCycles), GREY, 'right');
    }
    CORE_COLOURS.forEach((colour, mpe) => {
        chart.pen.beginPath();
        for (const picture of run.pictures)
            for (const time of [picture.start, picture.end])
                chart.pen.lineTo(chart.x(time), y(picture.working[mpe]));
        chart.pen.strokeStyle = colour;
        chart.pen.stroke();
    });
    drawAxis(chart);
}

// In a long run a picture is narrower than the pointer is steady, so the slowest one nearby is meant.
function pictureUnder(event) {
    const time = timeUnder(event, run);
    const reach = 3 * (run.end - run.start) / (event.currentTarget.clientWidth - LEFT);
    const exact = run.pictures[indexAt(run.pictures, time)];
    if (!exact || exact.end - exact.start > 2 * reach)
        return exact;
    return slowestOf(run.pictures.slice(indexAt(run.pictures, time - reach), indexAt(run.pictures, time + reach) + 1));
}

function describePicture(picture) {
    const time = `${counted(picture.frames, 'frame')}, ${((picture.end - picture.start) / CYCLES_A_MS).toFixed(1)} ms`;
    const title = picture.isTimed ? `The picture at frame ${picture.frame}` : `Not ranked, at frame ${picture.frame}`;
    return [`${title}: ${time}`,
        ...picture.working.map((cycles, mpe) => `MPE ${mpe} worked for ${(cycles / CYCLES_A_MS).toFixed(2)} ms`)];
}

// The timeline

// Where the run was not profiled, the frame log still gives each frame's load.
function spansOfFrames(column) {
    return run.frames.filter(frame => !run.profiles.some(each => each.start <= frame.start && frame.start < each.end))
        .map(({ start, end, busy }) => ({ start, end, work: busy[column] || 0, dma: 0, wait: HALTED, isRough: true }));
}

function layOutLanes() {
    let top = 0;
    const lane = (name, colour, profiled, column) => {
        const spans = run.profiles.flatMap(profiled).concat(column < 0 ? [] : spansOfFrames(column));
        const deepest = spans.reduce((most, span) => Math.max(most, span.context ? span.context.chain.length : 0), 0);
        const rows = colour ? Math.min(deepest, MOST_ROWS) : 0;
        top += LOAD_HEIGHT + rows * ROW + GAP;
        return {
            name, colour, rows, bottom: top, top: top - LOAD_HEIGHT - rows * ROW - GAP,
            spans: spans.sort((one, other) => one.start - other.start),
        };
    };
    return [
        lane('Critical path', null, profile => profile.lanes[PATH_LANE], -1),
        ...CORE_COLOURS.map((colour, mpe) => lane(`MPE ${mpe}`, colour, profile => profile.lanes[mpe], mpe)),
        ...BUS_NAMES.map((name, bus) => lane(name, GREY, profile => profile.buses[bus], bus < 2 ? CORES + bus : -1)),
    ];
}

const lanes = layOutLanes();

function spansInView(lane) {
    return lane.spans.slice(indexAt(lane.spans, view.start), indexAt(lane.spans, view.end) + 1)
        .filter(span => span.end > view.start && span.start < view.end);
}

// Calls `add` with each column of pixels that a span covers, and how much of that column.
function spread(chart, span, add) {
    const [left, right] = [chart.x(span.start), chart.x(span.end)];
    for (let x = Math.floor(left); x < right; x++)
        add(x, (Math.min(right, x + 1) - Math.max(left, x)) / (span.end - span.start));
}

// Each column is a stack of the lane's colours. `partsOf` gives a span's cycles in each.
function drawStacks(chart, lane, spans, colours, partsOf) {
    const columns = colours.map(() => new Float32Array(Math.ceil(chart.width) + 1));
    for (const span of spans)
        partsOf(span).forEach((cycles, part) => cycles && spread(chart, span, (x, share) => {
            columns[part][x] += cycles * share;
        }));
    chart.box(TRACK, LEFT, lane.top, chart.width, LOAD_HEIGHT);
    for (let x = LEFT; x < chart.width; x++) {
        let floor = lane.top + LOAD_HEIGHT;
        colours.forEach((colour, part) => {
            const height = LOAD_HEIGHT * Math.min(1, columns[part][x]);
            floor -= height;
            if (height)
                chart.box(colour, x, floor, 1, height);
        });
    }
}

// The longest stretches in which `keyOf` gives the same thing, other than undefined. A break that is too short to see,
// such as an interrupt, does not end one.
function runsOf(chart, spans, keyOf) {
    const runs = [];
    for (const span of spans) {
        const key = keyOf(span);
        const isNear = index => index >= 0 && (span.start - runs[index].end) * chart.scale < 1;
        let index = runs.length - 1;
        while (isNear(index) && runs[index].key !== key)
            index--;
        if (isNear(index)) {
            runs.length = index + 1;
            runs[index].end = span.end;
        } else if (key !== undefined) {
            runs.push({ key, start: span.start, end: span.end });
        }
    }
    return runs;
}

function drawLabel(chart, stretch, words, y, colour) {
    const room = Math.floor((chart.x(stretch.end) - chart.x(stretch.start) - 6) / 6.7);
    chart.pen.font = '11px ui-monospace, monospace';
    const fitted = words.length > room ? `${words.slice(0, room - 1)}\u2026` : words;
    if (room >= 5)
        chart.text(fitted, chart.x(stretch.start) + 3, y, colour);
    chart.pen.font = '12px system-ui, sans-serif';
}

// The same function has the same shade wherever it is.
function shadeOf(context) {
    const hash = [...context.name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 997, 0);
    return tint(CORE_COLOURS[context.mpe], 0.2 + 0.3 * hash / 997);
}

function drawCalls(chart, lane, spans) {
    for (let row = 0; row < lane.rows; row++) {
        const top = lane.top + LOAD_HEIGHT + 1 + row * ROW;
        for (const call of runsOf(chart, spans, span => span.context && span.context.chain[row])) {
            const width = chart.x(call.end) - chart.x(call.start);
            call.key.shade = call.key.shade || shadeOf(call.key);
            chart.box(call.key.shade, chart.x(call.start), top, width > 3 ? width - 1 : width, ROW - 1);
            if (width > 30)
                drawLabel(chart, call, call.key.name, top + ROW / 2, INK);
        }
    }
}

const isBusy = span => span.work + span.dma > (span.end - span.start) / 2;

function drawPath(chart, lane, spans) {
    drawStacks(chart, lane, spans, CORE_COLOURS,
        span => CORE_COLOURS.map((_, mpe) => span.context && span.context.mpe === mpe ? span.work + span.dma : 0));
    const labelOf = span => isBusy(span) && span.context ? `MPE ${span.context.mpe}` : WAIT_NAMES[span.wait];
    const y = lane.top + LOAD_HEIGHT / 2;
    for (const stretch of runsOf(chart, spans, labelOf))
        drawLabel(chart, stretch, stretch.key, y, stretch.key.startsWith('MPE') ? '#fff' : GREY);
}

function drawTimeline() {
    const chart = openChart(element('timeline'), lanes[lanes.length - 1].bottom - GAP + AXIS, view);
    for (const lane of lanes) {
        const spans = spansInView(lane);
        chart.text(lane.name, 0, lane.top + LOAD_HEIGHT / 2);
        if (!lane.colour) {
            drawPath(chart, lane, spans);
            continue;
        }
        drawStacks(chart, lane, spans, [1, 0.55, 0.15].map(opacity => tint(lane.colour, opacity)),
            span => [span.work, span.dma, span.wait === HALTED ? 0 : span.end - span.start - span.work - span.dma]);
        drawCalls(chart, lane, spans);
    }
    if (run.fieldCycles * chart.scale > 8)
        for (const frame of run.frames.filter(each => each.start > view.start && each.start < view.end))
            chart.box(tint(INK, frame.flips ? 0.6 : 0.2), chart.x(frame.start), 0, 1, chart.height - AXIS);
    drawAxis(chart);
}

function describeSpan(event) {
    const time = timeUnder(event, view);
    const y = event.clientY - event.currentTarget.getBoundingClientRect().top;
    const lane = lanes.find(each => y < each.bottom);
    const span = lane && time >= view.start && lane.spans[indexAt(lane.spans, time)];
    if (!span || time < span.start || time >= span.end)
        return null;
    const length = span.end - span.start;
    const lines = [`${lane.name} at frame ${frameAt(time).toFixed(3)}, cycle ${grouped(time)}`];
    if (span.context)
        lines.push(`MPE ${span.context.mpe}: ${span.context.chain.map(context => context.name).join(' > ')}`);
    const parts = [[span.work, lane.colour === GREY ? 'busy' : 'working'], [span.dma, 'waiting for DMA']];
    if (!span.isRough && lane.colour !== GREY)
        parts.push([length - span.work - span.dma, WAIT_NAMES[span.wait]]);
    const shares = parts.filter(([cycles]) => cycles).map(([cycles, name]) => `${percent(cycles, length)} ${name}`);
    lines.push(`${grouped(length)} cycles: ${shares.join(', ') || 'idle'}`);
    return span.isRough ? [...lines, 'This frame was not profiled, so only its total is known.'] : lines;
}

// The flame graph

function flameTree(profile) {
    const group = (name, mpe, children) => {
        const node = { name, mpe, children, working: children.reduce((sum, child) => sum + child.working, 0) };
        children.forEach(child => {
            child.parent = node;
        });
        return node;
    };
    const rootsOf = mpe => profile.contexts.filter(context => context.chain.length === 1 && context.mpe === mpe);
    return group('All cores', -1, CORE_COLOURS.map((_, mpe) => group(`MPE ${mpe}`, mpe, rootsOf(mpe))));
}

function drawFlame(focus, whole = focus) {
    const flame = element('flame');
    flame.textContent = '';
    let rows = 0;
    const addBox = (node, row, left, width) => {
        const box = flame.appendChild(document.createElement('button'));
        box.textContent = node.name;
        Object.assign(box.style, {
            top: `${20 * row}px`, left: `${100 * left}%`, width: `${100 * width}%`,
            background: node.mpe < 0 ? '#ccd2dc' : shadeOf(node),
        });
        const lines = [node.name, `${grouped(node.working)} working cycles with its calls, ` +
            `${percent(node.working, whole.working || 1)} of all`];
        if (node.calls)
            lines.push(`${counted(node.calls, 'call')}, ${grouped(node.total)} cycles with waiting`);
        box.onclick = () => drawFlame(node, whole);
        box.onpointermove = event => showTip(event, lines);
        rows = Math.max(rows, row + 1);
    };
    const addTree = (node, row, left) => {
        addBox(node, row, left, node === focus ? 1 : node.working / focus.working);
        if (node !== whole)
            node.children.sort((one, other) => other.working - one.working);
        for (const child of node.children) {
            if (child.working > focus.working / 1000)
                addTree(child, row + 1, left);
            left += child.working / focus.working;
        }
    };
    const callers = [];
    for (let node = focus.parent; node; node = node.parent)
        callers.unshift(node);
    callers.forEach((node, row) => addBox(node, row, 0, 1));
    addTree(focus, callers.length, 0);
    flame.style.height = `${20 * rows}px`;
}

// Moving about

function showRange(start, end) {
    const length = clamp(end - start, Math.min(SHORTEST_VIEW, run.end - run.start), run.end - run.start);
    view.start = clamp((start + end - length) / 2, run.start, run.end - length);
    view.end = view.start + length;
    const digits = length < run.fieldCycles / 50 ? 5 : 2;
    const overlap = profile => Math.min(profile.end, view.end) - Math.max(profile.start, view.start);
    const profile = run.profiles.reduce((best, each) => overlap(each) > overlap(best) ? each : best);
    const [from, to] = [view.start, view.end].map(time => frameAt(time).toFixed(digits));
    element('range').textContent =
        `Frames ${from} to ${to}: ${grouped(length)} cycles${overlap(profile) > 0 ? '' : ', not profiled'}`;
    if (profile !== view.profile) {
        view.profile = profile;
        element('flame-range').textContent = `from frame ${profile.frame} to frame ${profile.lastFrame}`;
        drawFlame(flameTree(profile));
    }
    drawFrames();
    drawTimeline();
}

function showPicture(picture) {
    if (picture)
        showRange(picture.start, picture.end);
}

function zoom(factor, about = (view.start + view.end) / 2) {
    const bounded = Math.max(factor, SHORTEST_VIEW / (view.end - view.start));
    showRange(about + (view.start - about) * bounded, about + (view.end - about) * bounded);
}

const move = cycles => showRange(view.start + cycles, view.end + cycles);
const stepPicture = by => showPicture(run.pictures[indexAt(run.pictures, view.start + 1) + by]);

function listenToTimeline(timeline) {
    let grabbed = null;
    timeline.addEventListener('wheel', event => {
        if (!event.deltaY || (event.deltaY > 0 && view.end - view.start >= run.end - run.start))
            return; // the page scrolls on
        event.preventDefault();
        zoom(2 ** (clamp(event.deltaY * (event.deltaMode ? 40 : 1), -200, 200) / 200), timeUnder(event, view));
    }, { passive: false });
    timeline.onpointerdown = event => {
        grabbed = timeUnder(event, view);
    };
    timeline.onpointermove = event => {
        grabbed = event.buttons ? grabbed : null;
        if (grabbed !== null)
            move(grabbed - timeUnder(event, view));
        showTip(event, grabbed === null && describeSpan(event));
    };
    timeline.onkeydown = event => {
        const step = (view.end - view.start) / 5;
        const action = {
            ArrowLeft: () => move(-step), ArrowRight: () => move(step), '+': () => zoom(0.5), '=': () => zoom(0.5),
            '-': () => zoom(2),
        }[event.key];
        if (action && !event.ctrlKey && !event.altKey && !event.metaKey) {
            event.preventDefault();
            action();
        }
    };
}

listenToTimeline(element('timeline'));
element('frames').onclick = event => showPicture(pictureUnder(event));
element('frames').onpointermove = event => showTip(event, run.pictures.length && describePicture(pictureUnder(event)));
for (const id of ['frames', 'timeline', 'flame'])
    element(id).onpointerleave = event => showTip(event, null);
element('previous').onclick = () => stepPicture(-1);
element('next').onclick = () => stepPicture(1);
element('slowest').onclick = () => showPicture(slowestOf(run.pictures));
element('zoom-in').onclick = () => zoom(0.5);
element('zoom-out').onclick = () => zoom(2);
element('everything').onclick = () => showRange(run.start, run.end);
for (const link of document.querySelectorAll('[data-frame]'))
    link.onclick = () => showPicture(run.pictures.find(picture => picture.frame === Number(link.dataset.frame)));
window.onresize = () => move(0);

// A page of the slowest pictures opens on the very slowest.
if (document.querySelector('[data-frame]'))
    document.querySelector('[data-frame]').onclick();
else
    showRange(run.start, run.end);
