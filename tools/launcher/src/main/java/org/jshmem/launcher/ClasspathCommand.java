package org.jshmem.launcher;

import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.UserProgram;
import picocli.CommandLine.Command;

@Command(
        name = "classpath",
        description = "Print the class path that a program compiles and runs with.",
        footer = {
            "%nExample:",
            "  javac -cp \"$(jshmem classpath)\" -d classes App.java",
            "  java -cp \"$(jshmem classpath):classes\" -Dshmem_pes=4 App"
        })
final class ClasspathCommand implements Runnable {
    @Override
    public void run() {
        System.out.println(UserProgram.join(Installation.library()));
    }
}
