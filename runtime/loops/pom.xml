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
  <artifactId>loops</artifactId>
  <name>JSHMEM ${project.artifactId}</name>
  <description>A compiler from the bytecode of a point loop to vector code</description>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>values</artifactId>
    </dependency>
  </dependencies>
</project>
