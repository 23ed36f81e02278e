// Gives each failure's pictures a viewer that zooms, and shows the values of the pixel under the pointer.
'use strict';

const VIEW_WIDTH = 720;
const MOST_ZOOM = 64;
const GRID_ZOOM = 12;
const MARK = '255,0,0'; // of a pixel that differs

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function add(parent, tag, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Returns a function from a position to its red, green and blue, or to null outside the picture.
function readerOf(image) {
    const [width, height] = [image.naturalWidth, image.naturalHeight];
    const pen = Object.assign(document.createElement('canvas'), { width, height }).getContext('2d');
    pen.drawImage(image, 0, 0);
    const bytes = pen.getImageData(0, 0, width, height).data;
    return (x, y) => x < width && y < height ? [...bytes.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)] : null;
}

function loaded(image) {
    return image.complete ? image : new Promise(resolve => image.addEventListener('load', () => resolve(image)));
}

// A picture, with the buffer's own values if it is of a buffer. failure_pictures.h describes those.
async function openPicture(image) {
    const colourAt = readerOf(await loaded(image));
    const [kind, source] = (image.dataset.values || '').split(' ');
    const valueAt = source && readerOf(await loaded(Object.assign(new Image(), { src: source })));
    const channelsAt = (x, y) => {
        if (!colourAt(x, y))
            return {};
        const [red, green, blue] = colourAt(x, y);
        if (!valueAt)
            return { red, green, blue };
        const [Y, Cr, Cb] = valueAt(x, y);
        const [alpha] = valueAt(x, y + image.naturalHeight);
        return { ...(kind === 'index' ? { index: Y } : { Y, Cr, Cb, alpha }), red, green, blue };
    };
    return { image, colourAt, channelsAt, choice: image.parentNode.querySelector('input') };
}

function showValues(table, pictures, x, y) {
    const sides = pictures.filter(picture => picture.image.alt !== 'difference');
    const values = sides.map(picture => picture.channelsAt(x, y));
    table.textContent = '';
    add(table, 'caption', { textContent: `Pixel (${x}, ${y})` });
    const heading = add(table, 'tr');
    for (const textContent of ['', ...sides.map(picture => picture.image.alt)])
        add(heading, 'th', { textContent });
    for (const name of Object.keys(Object.assign({}, ...values))) {
        const differs = values.some(each => each[name] !== values[0][name]);
        const row = add(table, 'tr', { className: differs ? 'differs' : '' });
        add(row, 'th', { textContent: name });
        for (const each of values)
            add(row, 'td', { textContent: name in each ? each[name] : '' });
    }
}

// The next marked pixel in reading order, or null.
function nextDifference(difference, after) {
    const width = difference.image.naturalWidth;
    const count = width * difference.image.naturalHeight;
    for (let step = 1; step <= count; step++) {
        const index = ((after ? after.y * width + after.x : -1) + step) % count;
        const pixel = { x: index % width, y: Math.floor(index / width) };
        if (difference.colourAt(pixel.x, pixel.y).join() === MARK)
            return pixel;
    }
    return null;
}

class Viewer {
    constructor(form, pictures) {
        this.pictures = pictures;
        this.width = Math.max(...pictures.map(picture => picture.image.naturalWidth));
        this.height = Math.max(...pictures.map(picture => picture.image.naturalHeight));
        this.leastZoom = clamp(Math.floor(VIEW_WIDTH / Math.max(this.width, this.height)), 1, MOST_ZOOM);
        this.pixel = null;
        form.className = 'viewer';
        form.onchange = () => this.draw();
        const button = (textContent, onclick) => add(form, 'button', { type: 'button', textContent, onclick });
        button('Zoom in', () => this.zoomBy(2));
        button('Zoom out', () => this.zoomBy(0.5));
        button('Whole', () => this.zoomBy(0));
        const difference = pictures.find(picture => picture.image.alt === 'difference');
        if (difference)
            button('Next difference', () => this.goTo(this.found = nextDifference(difference, this.found)));
        this.status = add(form, 'output');
        const panes = add(form, 'div', { className: 'panes' });
        const [width, height] = [this.width * this.leastZoom, this.height * this.leastZoom];
        this.canvas = add(panes, 'canvas', { width, height });
        this.table = add(panes, 'table');
        this.listen();
        this.place(this.leastZoom, { x: 0, y: 0 }, { x: 0, y: 0 });
    }

    // Puts a position of the picture at a point of the canvas.
    place(zoom, position, point) {
        this.zoom = clamp(zoom, this.leastZoom, MOST_ZOOM);
        const { width, height } = this.canvas;
        this.left = clamp(Math.round(position.x * this.zoom - point.x), 0, this.width * this.zoom - width);
        this.top = clamp(Math.round(position.y * this.zoom - point.y), 0, this.height * this.zoom - height);
        this.draw();
    }

    positionAt(point) {
        return { x: (this.left + point.x) / this.zoom, y: (this.top + point.y) / this.zoom };
    }

    pointOf(event) {
        const area = this.canvas.getBoundingClientRect();
        const scale = this.canvas.width / area.width;
        return { x: (event.clientX - area.left) * scale, y: (event.clientY - area.top) * scale };
    }

    get centre() {
        return { x: this.canvas.width / 2, y: this.canvas.height / 2 };
    }

    zoomBy(factor, point = this.centre) {
        this.place(Math.round(this.zoom * factor), this.positionAt(point), point);
    }

    goTo(pixel) {
        this.pixel = pixel;
        if (pixel)
            this.place(Math.max(this.zoom, 16), { x: pixel.x + 0.5, y: pixel.y + 0.5 }, this.centre);
    }

    listen() {
        let grabbed = null;
        this.canvas.addEventListener('wheel', event => {
            if (!event.deltaY || (event.deltaY > 0 && this.zoom === this.leastZoom))
                return; // the page scrolls on
            event.preventDefault();
            this.zoomBy(event.deltaY < 0 ? 2 : 0.5, this.pointOf(event));
        }, { passive: false });
        this.canvas.onpointerdown = event => {
            grabbed = this.positionAt(this.pointOf(event));
            this.canvas.onpointermove(event);
        };
        this.canvas.onpointermove = event => {
            grabbed = event.buttons ? grabbed : null;
            const { x, y } = grabbed || this.positionAt(this.pointOf(event));
            this.pixel = { x: clamp(Math.floor(x), 0, this.width - 1), y: clamp(Math.floor(y), 0, this.height - 1) };
            this.place(this.zoom, { x, y }, this.pointOf(event));
        };
    }

    draw() {
        const { canvas, zoom, left, top, pixel } = this;
        const { image } = this.pictures.find(picture => picture.choice.checked) || this.pictures[0];
        const pen = canvas.getContext('2d');
        pen.clearRect(0, 0, canvas.width, canvas.height);
        pen.imageSmoothingEnabled = false;
        pen.drawImage(image, -left, -top, image.naturalWidth * zoom, image.naturalHeight * zoom);
        this.status.textContent = `${zoom}\u00d7`;
        pen.fillStyle = '#80808050';
        for (let at = 0; zoom >= GRID_ZOOM && at < Math.max(canvas.width, canvas.height) + zoom; at += zoom) {
            pen.fillRect(at - left % zoom, 0, 1, canvas.height);
            pen.fillRect(0, at - top % zoom, canvas.width, 1);
        }
        if (!pixel)
            return;
        pen.strokeStyle = '#fff';
        if (zoom >= GRID_ZOOM)
            pen.strokeRect(pixel.x * zoom - left + 0.5, pixel.y * zoom - top + 0.5, zoom, zoom);
        showValues(this.table, this.pictures, pixel.x, pixel.y);
    }
}

async function openViewer(form) {
    const pictures = await Promise.all([...form.querySelectorAll('img')].map(openPicture));
    return pictures.length && new Viewer(form, pictures);
}

// A page may have hundreds of failures, so after the first few a viewer is made only once it is nearly in sight.
const watcher = new IntersectionObserver(entries => entries.filter(entry => entry.isIntersecting).forEach(entry => {
    watcher.unobserve(entry.target);
    openViewer(entry.target);
}), { rootMargin: '1000px' });
document.querySelectorAll('form').forEach((form, index) => index < 3 ? openViewer(form) : watcher.observe(form));
