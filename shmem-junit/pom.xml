<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>shmem-junit</artifactId>
  <name>JSHMEM ${project.artifactId}</name>
  <description>A JUnit 5 extension that runs a test method on several PEs</description>

  <properties>
    <test.jvm.flags>-XX:TieredStopAtLevel=1</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shmem-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
