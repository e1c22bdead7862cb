import type { PDFPageProxy, PDFWorker } from 'pdfjs-dist';
import { version } from 'pdfjs-dist/package.json';

export interface OpenPdf {
  pageCount: number;
  /** Counted from 1. */
  page(number: number): Promise<PDFPageProxy>;
  close(): void;
}

type Pdfjs = typeof import('pdfjs-dist');

/** The signing page's build puts them there. */
const FILES = `${location.origin}/sign/assets/pdfjs-${version}/`;
const WORKER = `${FILES}pdf.worker.min.mjs`;

/** One for all documents. */
let worker: PDFWorker | undefined;

/** It is most of the page's code, so it is loaded only once there is a document to show. */
export function loadPdfjs(): Promise<Pdfjs> {
  // Into the cache. The library would ask for it only once it has itself arrived.
  if (!worker)
    fetch(WORKER)
      .then((file) => file.blob())
      .catch(() => {});
  return import('pdfjs-dist/legacy/build/pdf.mjs');
}

/** The bytes move to a worker, and the caller can no longer read them. */
export async function openPdf(bytes: ArrayBuffer | Uint8Array): Promise<OpenPdf> {
  const pdfjs = await loadPdfjs();
  pdfjs.GlobalWorkerOptions.workerSrc = WORKER;
  const verbosity = pdfjs.VerbosityLevel.ERRORS;
  worker ??= pdfjs.PDFWorker.create({ verbosity });
  const task = pdfjs.getDocument({
    data: bytes,
    worker,
    cMapUrl: `${FILES}cmaps/`,
    standardFontDataUrl: `${FILES}standard_fonts/`,
    wasmUrl: `${FILES}wasm/`,
    // The content security policy allows no WebAssembly.
    useWasm: false,
    verbosity,
  });
  const pdf = await task.promise;
  return {
    pageCount: pdf.numPages,
    page: (number) => pdf.getPage(number),
    close: () => void task.destroy(),
  };
}
