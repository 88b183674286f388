package org.jshmem.tests.conformance;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.tests.mailbox.MailboxTest;

/** A program that runs every {@link Everywhere} case in one job, and prints each one's name when it has passed. */
public final class AllCasesProgram {
    static final List<Class<?>> CLASSES = List.of(
            RemoteAccessTest.class,
            IndexedAccessTest.class,
            AtomicsTest.class,
            WaitsTest.class,
            OverlapTest.class,
            UnsignedTest.class,
            MemoryTest.class,
            TeamsTest.class,
            CollectivesTest.class,
            AlltoallvTest.class,
            AsyncCollectivesTest.class,
            ValueCollectivesTest.class,
            MailboxTest.class,
            LocksTest.class,
            LifecycleTest.class,
            ContextsTest.class);

    private AllCasesProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            List<String> passed = run(shmem, CLASSES);
            if (shmem.myPe() == 0) {
                passed.forEach(System.out::println);
            }
        });
    }

    static List<String> run(Shmem shmem, List<Class<?>> classes) throws ReflectiveOperationException {
        for (Method method : cases(classes)) {
            method.invoke(method.getDeclaringClass().getDeclaredConstructor().newInstance(), shmem);
        }
        shmem.barrierAll();
        return cases(classes).stream().map(Method::getName).toList();
    }

    /** In an order that is the same in every JVM. */
    static List<Method> cases(List<Class<?>> classes) {
        return classes.stream()
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.isAnnotationPresent(Everywhere.class))
                .toList();
    }
}
