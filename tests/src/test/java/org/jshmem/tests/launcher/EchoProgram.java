package org.jshmem.tests.launcher;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A program that never joins the job, and prints what the launcher gave it. */
public final class EchoProgram {
    private EchoProgram() {}

    public static void main(String[] args) {
        List<String> bracketed = Stream.of(args).map(word -> "<" + word + ">").toList();
        System.out.println("args=" + String.join("", bracketed));
        System.out.println("property=" + System.getProperty("colour"));
        System.out.println("variable=" + System.getenv("COLOUR"));
        System.out.println("folder=" + Path.of("").toAbsolutePath());
        System.err.println("rank=" + System.getenv("JSHMEM_JOB_RANK"));
    }
}
