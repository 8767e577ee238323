"""The release's number, for the layers that may not import the package's top."""

VERSION = "0.2.0"
