/* Included before every kernel file, after the kernel's own forced includes. */
