/** Agrona and Chronicle views of symmetric arrays, with and without the JVM flags that they need. */
package org.jshmem.tests.buffers;
