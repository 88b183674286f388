package org.jshmem.junit;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.Shmem;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Turns one {@link ShmemTest} into its jobs. */
final class ShmemExtension implements TestTemplateInvocationContextProvider {
    private static final String MIXED = "mixed";

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), ShmemTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        Method method = context.getRequiredTestMethod();
        ShmemTest test =
                AnnotationSupport.findAnnotation(method, ShmemTest.class).orElseThrow();
        require(
                List.of(method.getParameterTypes()).contains(Shmem.class),
                "the method " + method.getName() + " needs a parameter of type Shmem");
        require(test.pes().length > 0, "pes is empty");
        require(test.spml().length > 0, "spml is empty");
        require(test.timeoutSeconds() > 0, "timeoutSeconds " + test.timeoutSeconds() + " is less than 1");
        return Arrays.stream(test.pes())
                .boxed()
                .flatMap(pes -> Arrays.stream(test.spml()).map(spml -> invocation(test, pes, spml)));
    }

    private static TestTemplateInvocationContext invocation(ShmemTest test, int pes, String spml) {
        require(pes > 0, "pes " + pes + " is less than 1");
        Shmem.Builder builder = Shmem.builder();
        try {
            if (spml.strip().equalsIgnoreCase(MIXED)) {
                builder.set("spml", "shm,tcp").set("spml_shm_group_size", Integer.toString(Math.ceilDiv(pes, 2)));
            } else {
                builder.set("spml", spml);
            }
            for (String setting : test.settings()) {
                String[] parts = setting.split("=", 2);
                require(parts.length == 2, "the setting '" + setting + "' is not of the form name=value");
                builder.set(parts[0].strip(), parts[1].strip());
            }
            builder.pes(pes);
        } catch (IllegalArgumentException e) {
            throw new ExtensionConfigurationException("@ShmemTest: " + e.getMessage(), e);
        }
        String name = pes + (pes == 1 ? " PE" : " PEs") + " over " + spml;
        return new PeInvocation(new TestJob(name, builder, Duration.ofSeconds(test.timeoutSeconds())));
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new ExtensionConfigurationException("@ShmemTest: " + complaint);
        }
    }
}
