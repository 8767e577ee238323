"""The bounds behind the certificate, as functions of counts. The proofs are in docs/proofs/bounds.md."""
