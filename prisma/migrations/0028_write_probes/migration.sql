CREATE TABLE write_probes (
  id uuid PRIMARY KEY
);
