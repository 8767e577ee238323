"""One folder for each analysis: its public function, its result, its page and its plots."""
