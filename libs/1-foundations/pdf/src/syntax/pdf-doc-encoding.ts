/** PDFDocEncoding from 0x80 to 0xa0, where it is not Latin-1. Names such as "Buyer’s" use it. */
export const PDF_DOC_UPPER = '•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\ufffd€';
