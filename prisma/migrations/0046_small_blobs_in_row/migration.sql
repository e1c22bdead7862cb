-- A blob that fits a page, as most signatures do, stays in its row and is not cut into TOAST chunks.
ALTER TABLE blobs SET (toast_tuple_target = 8160);
