/** Runs a JUnit 5 test method on several PEs, as threads of the test's JVM. See {@link org.jshmem.junit.ShmemTest}. */
@NullMarked
package org.jshmem.junit;

import org.jspecify.annotations.NullMarked;
