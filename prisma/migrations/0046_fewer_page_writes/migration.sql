-- A blob that fits a page, as most signatures do, stays in its row and is not cut into TOAST chunks.
ALTER TABLE blobs SET (toast_tuple_target = 8160);

-- A grant updates a page's new rows all at once. If they fit the page again, no index is touched.
ALTER TABLE signatures SET (fillfactor = 50);
