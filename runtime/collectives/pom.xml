<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>collectives</artifactId>
  <name>JSHMEM ${project.artifactId}</name>
  <description>Collective algorithms, decision rules and mismatch detection</description>

  <properties>
    <test.jvm.flags>--add-modules=jdk.incubator.vector</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>spml</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>transport-shm</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>transport-tcp</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Not a 'requires', which would make javac warn every user with a module of their own. -->
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>--add-modules=jdk.incubator.vector</arg>
                <arg>--add-reads=org.jshmem.collectives=jdk.incubator.vector</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
