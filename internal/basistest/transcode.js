// Usage: node transcode.js FOLDER FILE FORMAT...
// Writes every surface of FILE, item by item, in each format in turn, with the transcoder in FOLDER.
const fs = require('fs');
const [folder, name, ...formats] = process.argv.slice(2);
// The package is one of modules, and this file of it is a plain script.
const script = fs.readFileSync(folder + '/basis_transcoder.js', 'utf8');
const start = new Function('require', '__dirname', '__filename', script + '; return BASIS')(require, folder, folder);

start({ wasmBinary: fs.readFileSync(folder + '/basis_transcoder.wasm') }).then((basis) => {
  basis.initializeBasis();
  const bytes = new Uint8Array(fs.readFileSync(name));
  const ktx2 = name.endsWith('.ktx2');
  const file = ktx2 ? new basis.KTX2File(bytes) : new basis.BasisFile(bytes);
  if ((ktx2 && !file.isValid()) || !file.startTranscoding()) throw new Error('the file is refused');
  const faces = ktx2 ? file.getFaces() : 1;
  const items = ktx2 ? (file.getLayers() || 1) * faces : file.getNumImages();
  const levels = ktx2 ? file.getLevels() : file.getNumLevels(0);
  for (const format of formats.map(Number)) {
    for (let item = 0; item < items; item++) {
      for (let level = 0; level < levels; level++) {
        const place = ktx2 ? [level, Math.floor(item / faces), item % faces] : [item, level];
        const out = new Uint8Array(file.getImageTranscodedSizeInBytes(...place, format));
        const done = ktx2 ? file.transcodeImage(out, ...place, format, 0, -1, -1) : file.transcodeImage(out, ...place, format, 0, 0);
        if (!done) throw new Error(`level ${level} of item ${item} is refused`);
        process.stdout.write(out);
      }
    }
  }
});
