<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>shmem-api</artifactId>
  <name>JSHMEM ${project.artifactId}</name>
  <description>OpenSHMEM for the JVM: the one dependency that a program declares</description>

  <properties>
    <test.jvm.flags>--add-modules=jdk.incubator.vector</test.jvm.flags>
    <javadoc.flags/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>collectives</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>monitoring</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>transport-shm</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>transport-tcp</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>transport-ofi</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>values</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>mailbox</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>checkpoint</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>tasks</artifactId>
    </dependency>
    <!-- Their types are in org.jshmem.buffers. -->
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
    </dependency>
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Runs the jcstress tests. They are test code in a build folder of their own, so nothing ships them. -->
      <id>jcstress</id>
      <properties>
        <jcstress.main>org.openjdk.jcstress.Main</jcstress.main>
        <!-- One JVM for each test, for a second or two. -->
        <jcstress.args>-f 1 -iters 3 -time 200 -sc false -af NONE -jvmArgs -XX:+UseSerialGC</jcstress.args>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.openjdk.jcstress</groupId>
          <artifactId>jcstress-core</artifactId>
          <version>0.16</version>
          <scope>test</scope>
          <!-- OSHI brings a newer JNA. -->
          <exclusions>
            <exclusion>
              <groupId>net.java.dev.jna</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
      <build>
        <directory>${project.basedir}/target/jcstress</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compileSourceRoots>
                    <root>${project.basedir}/src/test/java</root>
                    <root>${project.basedir}/src/jcstress/java</root>
                  </compileSourceRoots>
                  <proc>full</proc>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>jcstress</id>
                <phase>test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <workingDirectory>${project.build.directory}</workingDirectory>
                  <commandlineArgs>-cp %classpath ${jcstress.main} ${jcstress.args}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
