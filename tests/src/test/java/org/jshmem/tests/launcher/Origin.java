package org.jshmem.tests.launcher;

/** A program that prints where its class came from. */
public final class Origin {
    private Origin() {}

    public static void main(String[] args) {
        System.out.println(Origin.class.getResource("Origin.class"));
    }
}
