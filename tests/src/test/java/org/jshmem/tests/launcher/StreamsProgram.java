package org.jshmem.tests.launcher;

import java.io.File;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A program that never joins the job, and works its standard streams in the way that its argument names. */
public final class StreamsProgram {
    static final int LINES = 300;
    static final int WORDS = 40;

    private StreamsProgram() {}

    public static void main(String[] args) throws Exception {
        String rank = System.getenv("JSHMEM_JOB_RANK");
        switch (args[0]) {
            case "dribble" -> dribble(rank);
            case "digest" -> System.out.println(rank + " read " + slowDigest());
            case "digest-after-a-failure" -> {
                if (new File(args[1]).createNewFile()) {
                    System.in.skipNBytes(300_000);
                    System.exit(3);
                }
                System.out.println(slowDigest());
            }
            case "flood" -> {
                while (true) {
                    System.out.println("more");
                }
            }
            case "prompt" -> prompt();
            case "prompt-after-a-failure" -> {
                if (new File(args[1]).createNewFile()) {
                    System.exit(3);
                }
                prompt();
            }
            case "daemon" -> {
                Process child = new ProcessBuilder("sleep", "100").inheritIO().start();
                System.out.print("left " + child.pid());
                System.out.flush();
                Thread.sleep(100);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void prompt() {
        System.out.print("name? ");
        System.out.flush();
        System.out.println("hello " + IO.readln());
    }

    private static void dribble(String rank) {
        for (int i = 0; i < LINES * WORDS; i++) {
            System.out.print(rank.repeat(10) + (i % WORDS == WORDS - 1 ? "\n" : ""));
            System.out.flush();
        }
    }

    private static String slowDigest() throws IOException, InterruptedException, NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        for (byte[] chunk = System.in.readNBytes(50_000); chunk.length > 0; chunk = System.in.readNBytes(50_000)) {
            digest.update(chunk);
            Thread.sleep(2);
        }
        return HexFormat.of().formatHex(digest.digest());
    }
}
