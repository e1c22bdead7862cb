-- A deleted workspace's row goes last, so no request that was under way can leave data behind.

ALTER TABLE signatures
  ADD FOREIGN KEY (workspace_id) REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE documents
  ADD FOREIGN KEY (workspace_id) REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE templates
  ADD FOREIGN KEY (workspace_id) REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE;
