package org.jshmem.tests.launcher;

/** A program that prints where its class came from. */
public final class ClassOriginProgram {
    private ClassOriginProgram() {}

    public static void main(String[] args) {
        System.out.println(ClassOriginProgram.class.getResource("ClassOriginProgram.class"));
    }
}
