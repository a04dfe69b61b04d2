// A Web Worker that does its share of a review. See search/web/site/helpers.py.

import { loadPython } from "./python.js";

const entry = loadPython().then((python) => python.pyimport("entry"));
/** @param {number} done @param {number} total */
const progress = (done, total) => postMessage({ done, total });

self.onmessage = async ({ data }) => postMessage({ reply: (await entry).help(data, progress) });
