package org.jshmem.launcher;

import java.util.concurrent.Callable;
import org.jshmem.launcher.node.StandardStreams;
import org.jshmem.launcher.remote.Helper;
import picocli.CommandLine.Command;

@Command(name = "helper", hidden = true, description = "What 'jshmem run' starts on each other host.")
final class HelperCommand implements Callable<Integer> {
    @Override
    public Integer call() throws InterruptedException {
        return Helper.serve(StandardStreams.IN, StandardStreams.OUT);
    }
}
