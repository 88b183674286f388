package org.jshmem.tests.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program with a module-info.java names only {@code org.jshmem}, however the product is divided into modules. */
@Tag("slow")
class NamedModuleTest {
    @Test
    void recordsOpenedToTheApiModuleCanBeSentAndOthersAreRefused(@TempDir Path folder) throws IOException {
        Path descriptor = Files.writeString(
                folder.resolve("module-info.java"), "module app { requires org.jshmem; opens app to org.jshmem; }");
        Path closed = Files.writeString(folder.resolve("Secret.java"), "package closed; public record Secret() {}");
        Path main = Files.writeString(folder.resolve("Main.java"), """
                package app;

                import org.jshmem.*;

                public class Main {
                    private record Hit(int pe) {}

                    public static void main(String[] args) {
                        Shmem.builder().pes(3).run(shmem -> {
                            Team world = shmem.world();
                            Hit hit = world.broadcast(Hit.class, new Hit(shmem.myPe()), 2);
                            Mailbox<Hit> box = world.newMailbox(Hit.class);
                            box.onMessage((sent, _) -> IO.println("mail " + sent));
                            if (shmem.myPe() == 1) {
                                box.send(hit, 0);
                            }
                            box.drain();
                            ExactSum sum = new ExactSum();
                            sum.add(new double[4096], 0, 4096);
                            world.sum(sum);
                            if (shmem.myPe() == 0) {
                                try {
                                    world.ownerOf(closed.Secret.class, new closed.Secret());
                                } catch (IllegalArgumentException e) {
                                    IO.println(e.getMessage());
                                }
                            }
                        });
                    }
                }
                """);
        String product = Checkout.productClassPath();
        Path classes = folder.resolve("classes");
        String[] arguments = {"-p", product, "-d", "" + classes, "" + descriptor, "" + closed, "" + main};
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
                .isZero();

        String modules = product + File.pathSeparator + classes;
        assertThat(Command.of("" + Checkout.JAVA, "--add-modules=jdk.incubator.vector", "-p", modules)
                        .args("-m", "app/app.Main")
                        .run()
                        .expectSuccess()
                        .out())
                .contains("mail Hit[pe=2]", "opens closed to org.jshmem;");
    }
}
