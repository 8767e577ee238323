"""The app: a page in the browser that turns a few choices into a call of a public function."""
