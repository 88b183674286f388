package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jshmem.Shmem;
import org.jshmem.buffers.Buffers;
import org.jshmem.junit.ShmemTest;

/** The public API as a whole. */
class SurfaceTest {
    @ShmemTest(pes = 1, spml = "shm")
    void theCasesCallEveryMethodOfEveryType(Shmem shmem) throws ReflectiveOperationException {
        Typed.CALLED.clear();
        AllCasesProgram.run(
                shmem,
                List.of(
                        RemoteAccessTest.class,
                        IndexedAccessTest.class,
                        AtomicsTest.class,
                        MemoryTest.class,
                        UnsignedTest.class));
        new MemoryTest().slicesAreWindowsOnTheirArray(shmem);
        new WaitsTest().everyFormWithEveryComparisonAndMask(shmem);
        for (TestedType type : TestedType.ALL) {
            assertThat(Typed.CALLED).containsAll(methods(shmem, type));
        }
    }

    @ShmemTest(pes = 1, spml = "shm")
    void everyTypeHasTheSameNamesAndArgumentOrder(Shmem shmem) {
        // Float is the one type that no index, count or PE could be mistaken for.
        List<Method> model = methods(shmem, TestedType.FLOAT);
        for (TestedType type : TestedType.ALL) {
            String name = type.name().charAt(0) + type.primitive.getName().substring(1);
            List<String> expected = model.stream()
                    .filter(method -> TestedType.ATOMIC.contains(type)
                            || !method.getName().startsWith("atomic"))
                    .map(method -> method.toString()
                            .replace("float", type.primitive.getName())
                            .replace("Float", name))
                    .toList();
            assertThat(methods(shmem, type)).map(Method::toString).containsAll(expected);
        }
        assertThat(methods(shmem, TestedType.INT))
                .map(Method::getName)
                .containsExactlyInAnyOrderElementsOf(methods(shmem, TestedType.LONG).stream()
                        .map(Method::getName)
                        .toList());
    }

    @ShmemTest(pes = 1, spml = "shm")
    void noInternalTypeCanBeReached(Shmem shmem) {
        Set<Class<?>> reached = new HashSet<>();
        reach(List.of(shmem.getClass(), Buffers.class), reached);
        assertThat(reached).hasSizeGreaterThan(20).allSatisfy(type -> {
            assertThat(type.getPackageName()).isIn("org.jshmem", "org.jshmem.buffers");
            assertThat(Modifier.isPublic(type.getModifiers()))
                    .as("%s is public", type)
                    .isTrue();
        });
    }

    private static void reach(Collection<Class<?>> types, Set<Class<?>> reached) {
        for (Class<?> type : types) {
            if (type.getName().startsWith("org.jshmem.") && reached.add(type)) {
                List<Class<?>> more = new ArrayList<>(List.of(type.getClasses()));
                more.addAll(List.of(type.getInterfaces()));
                Arrays.stream(type.getFields()).forEach(field -> more.add(field.getType()));
                Arrays.stream(type.getMethods()).forEach(method -> more.add(method.getReturnType()));
                Stream.<Executable[]>of(type.getMethods(), type.getConstructors())
                        .flatMap(Arrays::stream)
                        .forEach(member -> more.addAll(List.of(member.getParameterTypes())));
                reach(more, reached);
            }
        }
    }

    private static List<Method> methods(Shmem shmem, TestedType type) {
        return Typed.methods(type.malloc(shmem, 0).array().getClass());
    }
}
