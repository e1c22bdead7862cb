-- To our users a seal is a kind of signature, so encrypted values are called encrypted.

ALTER TYPE master_key_state RENAME VALUE 'sealing' TO 'encrypting';
ALTER TABLE installation_secrets RENAME sealed TO encrypted;
ALTER TABLE workspaces RENAME sealed_callback_secret TO encrypted_callback_secret;
ALTER TABLE credentials RENAME sealed_secret TO encrypted_secret;
ALTER TABLE webhooks RENAME sealed_secrets TO encrypted_secrets;
ALTER TABLE signatures RENAME sealed_options TO encrypted_options;
ALTER TABLE signed_values RENAME sealed_value TO encrypted_value;
ALTER TABLE verifications RENAME sealed_report TO encrypted_report;
ALTER TABLE blobs RENAME sealed_key TO encrypted_key;
