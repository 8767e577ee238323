"""What every layer needs: errors, checks of arguments, wording, and the compiler's settings."""
