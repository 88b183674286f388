package org.jshmem.tests.conformance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.jshmem.junit.ShmemTest;

/**
 * A conformance case. It runs on small jobs of threads. {@link ProcessesTest} and {@link EightPesTest} run it after
 * other cases in the same job. So PEs share no Java object, and the case leaves the job usable.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ShmemTest(
        pes = {1, 2, 3, 5},
        spml = {"shm", "tcp", "mixed"},
        timeoutSeconds = 100)
public @interface Everywhere {}
