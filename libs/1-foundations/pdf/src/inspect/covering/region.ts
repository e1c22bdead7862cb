import type { Area } from './renderer.js';

/** A part of a page where something was drawn, or taken away, after a signature. */
export interface Region {
  page: { number: number; width: number; height: number; pointsPerUnit: number };
  /** How many points a unit of the page counts for, in judging the size of a mark. */
  magnification: number;
  area: Area;
  /**
   * What covers content here. `drawing`: hiding it or writing into it. `presence`: lying over it.
   * `difference`: any, since an annotation showed here. `always`: this needs no rendering.
   */
  test: 'drawing' | 'presence' | 'difference' | 'always';
  /** What were empty fields when it was signed. */
  exempt: Area[];
  /** The versions of the signed annotations nearby. Equal regions have equal pictures. */
  surroundings: string;
}

export interface RedrawnRegions {
  /** Where the signed revision ends in the file. */
  signedLength: number;
  pageCount: number;
  regions: Region[];
}
