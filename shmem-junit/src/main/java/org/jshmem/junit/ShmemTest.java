package org.jshmem.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test method on every PE of a new job, once for each PE count and transport. The method takes a
 * {@link org.jshmem.Shmem}.
 *
 * {@snippet :
 * @ShmemTest(pes = 4, spml = {"shm", "tcp"})
 * void sumsThePeNumbers(Shmem shmem) {
 *     assertEquals(6, shmem.world().reduce(ReduceOp.SUM, shmem.myPe()));
 * }
 * }
 *
 * <p>The PEs are threads. They share the test instance and the method's other arguments, such as a {@code @TempDir};
 * {@code @BeforeEach} and {@code @AfterEach} methods run once per job. The first PE to fail ends the job, and its own
 * failure is the test's. This annotation may also be put on one of your own, to name a set of jobs once.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(ShmemExtension.class)
@SuppressWarnings("exports") // Only JUnit needs to see the extension.
public @interface ShmemTest {
    /** {@return the PE counts to run on} */
    int[] pes() default 4;

    /**
     * {@return the transports to run over} Each is a value of the setting {@code spml}, or {@code mixed}: shared memory
     * within each half of the PEs and TCP between the halves, as on two hosts.
     */
    String[] spml() default {"shm", "tcp"};

    /** {@return more settings for each job, as {@code name=value}} */
    String[] settings() default {};

    /**
     * {@return how long each job may take} After that the test fails with every PE's stack. There is no limit under a
     * debugger.
     */
    int timeoutSeconds() default 60;
}
