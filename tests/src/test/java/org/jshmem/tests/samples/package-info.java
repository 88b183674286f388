/** The programs that come with JSHMEM: the samples, the benchmarks and the examples of the manual. */
package org.jshmem.tests.samples;
