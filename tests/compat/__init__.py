"""What programs written against release 0.1.0, and the files that it wrote, may rely on."""
