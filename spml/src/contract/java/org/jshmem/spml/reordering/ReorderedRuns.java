package org.jshmem.spml.reordering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs the quick tests of other classes again, in this JVM, over the reordering transport. The module's test resources
 * must list {@link ReorderingComponent} and {@link SkipByName} as services.
 *
 * @param replaced the transport that it stands in for
 * @param skipped a pattern that is found in the display names of the tests and jobs to leave out
 */
public record ReorderedRuns(String replaced, String skipped) {
    private static final String SKIPPED = "reorder.skipped";
    private static final String ONE_PE = "\\b1 PEs?\\b";
    private static final long SEED = Long.getLong("reorder.seed", 1);
    private static final String CLASSES = System.getProperty("reorder.classes", ".*");

    /** For tests that most often name TCP beside shared memory. */
    public static ReorderedRuns inPlaceOfTcp() {
        return new ReorderedRuns("tcp", ONE_PE + "|\\bshm$");
    }

    /** For tests that most often name shared memory alone. */
    public static ReorderedRuns inPlaceOfShm() {
        return new ReorderedRuns("shm", ONE_PE + "|\\btcp$");
    }

    public ReorderedRuns skipping(String pattern) {
        return new ReorderedRuns(replaced, skipped + "|" + pattern);
    }

    /** One test for each class of a package, since most of them are not public. */
    public Stream<DynamicTest> of(String packageName, String... classes) {
        return Stream.of(classes)
                .filter(name -> name.matches(CLASSES))
                .map(name -> DynamicTest.dynamicTest(name, () -> run(packageName + "." + name)));
    }

    private void run(String className) {
        long before = DeliverySchedule.OVERTAKINGS.sum();
        try (var _ = ReorderingComponent.standInFor(replaced, SEED)) {
            runAgain(className, skipped, "with -Dreorder.seed=" + SEED);
        }
        assertThat(DeliverySchedule.OVERTAKINGS.sum() - before)
                .as("operations of %s that were reordered", className)
                .isPositive();
    }

    /** Runs a class's quick tests over whatever stands in for a transport now. A failure says how they were run. */
    public static void runAgain(String className, String skipped, String how) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClass(className))
                                .filters(TagFilter.excludeTags("slow"))
                                .configurationParameters(Map.ofEntries(
                                        Map.entry(SKIPPED, skipped),
                                        Map.entry("junit.jupiter.extensions.autodetection.enabled", "true"),
                                        Map.entry("junit.jupiter.execution.timeout.default", "120 s"),
                                        Map.entry("jqwik.database", "target/jqwik-database"),
                                        Map.entry("jqwik.reporting.onlyfailures", "true")))
                                .build(),
                        listener);
        List<TestExecutionSummary.Failure> failures = listener.getSummary().getFailures();
        if (!failures.isEmpty()) {
            StringBuilder text = new StringBuilder(className + " fails " + how + ":");
            for (TestExecutionSummary.Failure failure : failures) {
                text.append(
                        "\n  " + failure.getTestIdentifier().getLegacyReportingName() + ": " + failure.getException());
            }
            throw new AssertionError(text.toString(), failures.getFirst().getException());
        }
    }

    /** JUnit finds it only in the runs above. */
    public static final class SkipByName implements ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            Pattern skipped =
                    context.getConfigurationParameter(SKIPPED, Pattern::compile).orElseThrow();
            return skipped.matcher(context.getDisplayName()).find()
                    ? ConditionEvaluationResult.disabled("not wanted over the reordering transport")
                    : ConditionEvaluationResult.enabled("");
        }
    }
}
