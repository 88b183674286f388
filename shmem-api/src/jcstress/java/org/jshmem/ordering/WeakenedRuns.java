package org.jshmem.ordering;

import static java.lang.constant.ConstantDescs.CD_VarHandle;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.ordering.model.CallRewriter;

/**
 * Shows that jcstress tests can fail: runs each against a copy of the product that lacks the access that it guards.
 * These are the weakenings that show on x86. {@link WeakMemoryTest} has the others.
 */
public final class WeakenedRuns {
    private record Weakening(String test, String inPackage, String site) {}

    private static final List<Weakening> WEAKENINGS = List.of(
            new Weakening("QuietStress", "spml", "Port.quiet:fullFence"),
            new Weakening("SignalAddStress", "spml", "WordAccess.fetchLong:getAndAdd"),
            new Weakening("LockStress", "spml", "WordAccess.fetchLong:getAndSet"),
            new Weakening("DoorbellStress", "mailbox", "Doorbells.press:fullFence"));

    /** A broken lock can lose its queue and hang, and jcstress does not always notice. A whole run takes seconds. */
    private static final Duration TIME_LIMIT = Duration.ofMinutes(1);

    private WeakenedRuns() {}

    /** Takes options for jcstress, and writes in the working directory. */
    public static void main(String[] options) throws IOException, InterruptedException {
        boolean allFailed = true;
        for (Weakening weakening : WEAKENINGS) {
            Path log = Path.of(weakening.test + ".log").toAbsolutePath();
            boolean ended = endsInTime(weakening, options, log);
            String output = Files.readString(log);
            boolean hung = !ended || output.contains("[TIMEOUT]");
            boolean forbidden = output.contains("Observed forbidden state");
            String outcome = forbidden ? "fails" : hung ? "hangs" : "DOES NOT FAIL";
            System.out.println(weakening.test + " " + outcome + " without " + weakening.site + ": " + log);
            allFailed &= forbidden || hung;
        }
        System.exit(allFailed ? 0 : 1);
    }

    /** Stands for the atomic access, in two steps. */
    public static long getAndAdd(VarHandle handle, MemorySegment memory, long offset, long addend) {
        long old = (long) handle.getVolatile(memory, offset);
        handle.setVolatile(memory, offset, old + addend);
        return old;
    }

    /** Stands for the atomic access, in two steps. */
    public static long getAndSet(VarHandle handle, MemorySegment memory, long offset, long value) {
        long old = (long) handle.getVolatile(memory, offset);
        handle.setVolatile(memory, offset, value);
        return old;
    }

    private static boolean endsInTime(Weakening weakening, String[] options, Path log)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                writeClass(weakening) + File.pathSeparator + System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main",
                "-t",
                weakening.test));
        command.addAll(List.of(options));
        Process jcstress = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        boolean ended = jcstress.waitFor(TIME_LIMIT);
        List<ProcessHandle> forks = jcstress.descendants().toList();
        jcstress.destroyForcibly().waitFor();
        forks.forEach(ProcessHandle::destroyForcibly);
        return ended;
    }

    /** Returns the folder to put first on the class path. */
    private static Path writeClass(Weakening weakening) throws IOException {
        String name = "org/jshmem/" + weakening.inPackage + "/" + weakening.site.split("\\.")[0] + ".class";
        Path folder = Path.of("weakened", weakening.test).toAbsolutePath();
        Files.createDirectories(folder.resolve(name).getParent());
        try (InputStream original = ClassLoader.getSystemResourceAsStream(name)) {
            Files.write(
                    folder.resolve(name),
                    CallRewriter.rewrite(
                            original.readAllBytes(),
                            (_, site) -> site.equals(weakening.site),
                            (code, call, _) -> weaken(code, call)));
        }
        return folder;
    }

    private static void weaken(CodeBuilder code, InvokeInstruction call) {
        if (!call.name().stringValue().endsWith("Fence")) {
            code.invokestatic(
                    ClassDesc.of(WeakenedRuns.class.getName()),
                    call.name().stringValue(),
                    call.typeSymbol().insertParameterTypes(0, CD_VarHandle));
        }
    }
}
