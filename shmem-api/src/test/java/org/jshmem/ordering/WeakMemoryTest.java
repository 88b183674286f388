package org.jshmem.ordering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jshmem.ordering.model.Protocol;
import org.jshmem.ordering.model.ProtocolChecker;
import org.jshmem.ordering.model.ProtocolSuite;
import org.jshmem.ordering.model.RedirectingClassLoader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the product's compiled code on memory that reorders as Arm's may, whatever processor runs the test. */
class WeakMemoryTest {
    private static ProtocolSuite suite;
    private static List<Protocol> protocols;

    @BeforeAll
    static void startJob() throws ReflectiveOperationException {
        suite = new RedirectingClassLoader()
                .loadClass(ProductProtocols.class.getName())
                .asSubclass(ProtocolSuite.class)
                .getConstructor()
                .newInstance();
        protocols = suite.protocols();
    }

    @AfterAll
    static void endJob() {
        suite.close();
    }

    @TestFactory
    Stream<DynamicTest> eachProtocolHoldsInEveryExecution() {
        return protocols.stream()
                .map(protocol -> dynamicTest(
                        protocol.name(),
                        () -> assertThat(findFault(protocol, Set.of()))
                                .as(protocol.name())
                                .isEmpty()));
    }

    @TestFactory
    Stream<DynamicTest> eachProtocolFailsWithoutAnyOneOfItsGuards() {
        return protocols.stream()
                .flatMap(protocol -> protocol.guards().stream().map(guard -> {
                    String name = protocol.name() + ", without " + guard;
                    return dynamicTest(
                            name,
                            () -> assertThat(findFault(protocol, Set.of(guard)))
                                    .as(name)
                                    .isPresent());
                }));
    }

    private static Optional<String> findFault(Protocol protocol, Set<String> weakened) {
        return ProtocolChecker.findFault(protocol, suite.addresses(), weakened);
    }
}
