package org.jshmem.junit;

import java.lang.reflect.Method;
import java.util.List;
import org.jshmem.Shmem;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/** Replaces JUnit's one call of a test method with a call on each PE of a job. */
record PeInvocation(TestJob job) implements TestTemplateInvocationContext, ParameterResolver, InvocationInterceptor {
    @Override
    public String getDisplayName(int invocationIndex) {
        return job.name();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
        return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Shmem.class
                && parameter.getDeclaringExecutable().equals(context.getRequiredTestMethod());
    }

    /** Only holds the place: each PE fills in its own handle. */
    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return null;
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        Method method = call.getExecutable();
        job.run(shmem -> {
            Object[] arguments = call.getArguments().toArray();
            Class<?>[] types = method.getParameterTypes();
            for (int i = 0; i < types.length; i++) {
                if (types[i] == Shmem.class) {
                    arguments[i] = shmem;
                }
            }
            ReflectionSupport.invokeMethod(method, context.getRequiredTestInstance(), arguments);
        });
    }
}
