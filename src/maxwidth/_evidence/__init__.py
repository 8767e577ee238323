"""From a rule's counts to its figures, their bounds and the certificate."""
