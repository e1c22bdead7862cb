import { damaged } from '../pdf-rejected.js';

export interface Prediction {
  predictor: number;
  colors: number;
  bitsPerComponent: number;
  columns: number;
}

export function undoPrediction(data: Buffer, prediction: Prediction): Buffer {
  const { predictor, colors, bitsPerComponent, columns } = prediction;
  if (predictor <= 1) return data;
  const pixel = Math.ceil((colors * bitsPerComponent) / 8);
  const row = Math.ceil((colors * bitsPerComponent * columns) / 8);
  if (row > 0 && predictor >= 10) return undoPng(data, pixel, row);
  if (row > 0 && predictor === 2 && bitsPerComponent === 8) return undoTiff(data, pixel, row);
  throw damaged('a stream has predictor settings that do not fit its data');
}

function undoTiff(data: Buffer, pixel: number, row: number): Buffer {
  const output = Buffer.from(data);
  for (let at = 0; at < output.length; at++) {
    if (at % row >= pixel) output[at] = (output[at] ?? 0) + (output[at - pixel] ?? 0);
  }
  return output;
}

function undoPng(data: Buffer, pixel: number, row: number): Buffer {
  const output = Buffer.alloc(Math.floor(data.length / (row + 1)) * row);
  for (let from = 0, to = 0; to < output.length;) {
    const method = data[from++] ?? 0;
    for (let column = 0; column < row; column++, to++) {
      const left = column >= pixel ? (output[to - pixel] ?? 0) : 0;
      const up = to >= row ? (output[to - row] ?? 0) : 0;
      const upLeft = column >= pixel && to >= row ? (output[to - row - pixel] ?? 0) : 0;
      output[to] = (data[from++] ?? 0) + predict(method, left, up, upLeft);
    }
  }
  return output;
}

function predict(method: number, left: number, up: number, upLeft: number): number {
  switch (method) {
    case 0:
      return 0;
    case 1:
      return left;
    case 2:
      return up;
    case 3:
      return (left + up) >> 1;
    case 4: {
      const fromLeft = Math.abs(up - upLeft);
      const fromUp = Math.abs(left - upLeft);
      const fromUpLeft = Math.abs(left + up - 2 * upLeft);
      if (fromLeft <= fromUp && fromLeft <= fromUpLeft) return left;
      return fromUp <= fromUpLeft ? up : upLeft;
    }
    default:
      throw damaged('a stream uses an unknown PNG predictor');
  }
}
