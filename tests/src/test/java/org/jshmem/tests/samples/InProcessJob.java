package org.jshmem.tests.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Properties;

/** Runs a main class in this JVM, with its PEs as threads. It borrows System's state, so its tests are isolated. */
final class InProcessJob {
    private InProcessJob() {}

    /** Returns the lines that the job printed, or throws what its main method threw. */
    static List<String> run(int pes, String spml, String mainClass, List<String> args) throws Throwable {
        Properties properties = (Properties) System.getProperties().clone();
        PrintStream out = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try {
            System.setProperty("shmem_pes", Integer.toString(pes));
            System.setProperty("spml", spml);
            System.setOut(new PrintStream(printed, true, UTF_8));
            Method main = Class.forName(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) args.toArray(String[]::new));
        } catch (InvocationTargetException e) {
            throw e.getCause();
        } finally {
            System.setOut(out);
            System.setProperties(properties);
        }
        return printed.toString(UTF_8).lines().toList();
    }
}
