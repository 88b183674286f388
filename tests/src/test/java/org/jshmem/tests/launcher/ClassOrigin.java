package org.jshmem.tests.launcher;

/** A program that prints where its class came from. */
public final class ClassOrigin {
    private ClassOrigin() {}

    public static void main(String[] args) {
        System.out.println(ClassOrigin.class.getResource("ClassOrigin.class"));
    }
}
