"""From a rule's counts to its figures, their limits and the certificate."""
