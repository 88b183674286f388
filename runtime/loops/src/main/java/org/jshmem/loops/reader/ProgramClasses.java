package org.jshmem.loops.reader;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import org.jshmem.values.PackageOpener;
import org.jspecify.annotations.Nullable;

/** Finds the classes, members and bytecode that a body names, as the JVM would. */
final class ProgramClasses {
    private final Map<Class<?>, ClassModel> models = new HashMap<>();
    private final Map<Executable, MethodCode> methods = new HashMap<>();

    static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    static Class<?> load(ClassDesc type, Class<?> user) {
        return MethodType.fromMethodDescriptorString("()" + type.descriptorString(), user.getClassLoader())
                .returnType();
    }

    static Field field(Class<?> owner, String name) {
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return field;
                }
            }
        }
        try {
            // A constant of an interface.
            return owner.getField(name);
        } catch (NoSuchFieldException e) {
            throw missing(owner, name);
        }
    }

    /** The method or constructor that a call on an object of exactly that class reaches. */
    static Executable method(Class<?> owner, String name, String descriptor) {
        boolean constructs = name.equals("<init>");
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            Executable found =
                    find(constructs ? type.getDeclaredConstructors() : type.getDeclaredMethods(), name, descriptor);
            if (found != null) {
                return found;
            }
        }
        Executable ofInterface = find(owner.getMethods(), name, descriptor);
        if (ofInterface == null) {
            throw missing(owner, name);
        }
        return ofInterface;
    }

    static String descriptor(Executable method) {
        Class<?> result = method instanceof Method m ? m.getReturnType() : void.class;
        return MethodType.methodType(result, method.getParameterTypes()).descriptorString();
    }

    static String describe(Member member) {
        return member.getDeclaringClass().getSimpleName() + "." + name(member);
    }

    static <M extends AccessibleObject & Member> M accessible(M member) {
        Class<?> owner = member.getDeclaringClass();
        if (!member.trySetAccessible()) {
            ServiceLoader.load(PackageOpener.class).forEach(api -> api.open(owner, ProgramClasses.class.getModule()));
            if (!member.trySetAccessible()) {
                throw new NotCompilableException(
                        "uses " + owner.getName() + ", which its module hides",
                        "Add 'opens " + owner.getPackageName() + " to org.jshmem;' to module-info.java");
            }
        }
        return member;
    }

    MethodCode code(Executable method) {
        MethodCode code = methods.get(method);
        if (code == null) {
            code = new MethodCode(method, model(method));
            methods.put(method, code);
        }
        return code;
    }

    private MethodModel model(Executable method) {
        for (MethodModel model : models.computeIfAbsent(method.getDeclaringClass(), ProgramClasses::parse)
                .methods()) {
            if (model.methodName().equalsString(name(method))
                    && model.methodType().equalsString(descriptor(method))
                    && model.code().isPresent()) {
                return model;
            }
        }
        throw new NotCompilableException(
                "calls " + describe(method) + ", which has no bytecode", "Make that call outside the loop");
    }

    private static ClassModel parse(Class<?> type) {
        String file = "/" + type.getName().replace('.', '/') + ".class";
        try (InputStream in = type.getResourceAsStream(file)) {
            if (in == null) {
                throw new IOException("its class loader does not offer " + file);
            }
            byte[] bytes = in.readAllBytes();
            requireUnchanged(type, type.getResource(file));
            return ClassFile.of().parse(bytes);
        } catch (IOException | IllegalArgumentException e) {
            throw new NotCompilableException(
                    "is in " + type.getName() + ", whose bytecode cannot be read: " + e.getMessage(),
                    "Run the program from a jar");
        }
    }

    /** A build during a long job would otherwise give the vector loop another formula than the plain one. */
    private static void requireUnchanged(Class<?> type, @Nullable URL file) throws IOException {
        if (file == null
                || !file.toString().matches("(jar:)?file:.*")
                || !ClassLoader.getSystemClassLoader().equals(type.getClassLoader())) {
            return;
        }
        // A URL's own time is rounded down to seconds.
        URL onDisk = file.openConnection() instanceof JarURLConnection jar ? jar.getJarFileURL() : file;
        long written = Files.getLastModifiedTime(Path.of(URI.create(onDisk.toString())))
                .toMillis();
        if (written > ManagementFactory.getRuntimeMXBean().getStartTime() && written <= System.currentTimeMillis()) {
            throw new IOException("its class file or jar has been written since the job started");
        }
    }

    private static @Nullable Executable find(Executable[] methods, String name, String descriptor) {
        for (Executable method : methods) {
            if (name(method).equals(name) && descriptor(method).equals(descriptor)) {
                return method;
            }
        }
        return null;
    }

    private static String name(Member member) {
        return member instanceof Executable && !(member instanceof Method) ? "<init>" : member.getName();
    }

    private static NotCompilableException missing(Class<?> owner, String name) {
        return new NotCompilableException(
                "uses " + owner.getSimpleName() + "." + name + ", which cannot be found", "Do that outside the loop");
    }
}
