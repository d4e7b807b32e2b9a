"""The checksums on records that are handed to users."""
