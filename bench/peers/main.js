// node main.js JUDGE MOTION SIDE SUBSTEPS: jolt-physics as the program that protocol.hpp describes.
import { playJolt } from './jolt.js';

const [judge, motion, side, substeps] = process.argv.slice(2);
console.log(JSON.stringify(playJolt({ motion, side: Number(side) }, Number(substeps), judge)));
