// Save in Assets/Editor. Tools > Save Colliders writes the scene's colliders as level.obj.
using System.Collections.Generic;
using System.IO;
using UnityEditor;
using UnityEngine;
using UnityEngine.AI;
using static System.FormattableString;

public static class SaveColliders
{
    [MenuItem("Tools/Save Colliders")]
    static void Save()
    {
        var sources = new List<NavMeshBuildSource>();
        UnityEngine.AI.NavMeshBuilder.CollectSources(
            new Bounds(Vector3.zero, Vector3.one * 1e6f), ~0, NavMeshCollectGeometry.PhysicsColliders,
            0, new List<NavMeshBuildMarkup>(), sources);
        using var file = new StreamWriter("level.obj"); // beside the Assets folder
        int first = 1;
        foreach (var source in sources)
        {
            var (points, corners, scale) = source.shape switch
            {
                NavMeshBuildSourceShape.Mesh => Of((Mesh)source.sourceObject, Vector3.one),
                NavMeshBuildSourceShape.Terrain => Of((TerrainData)source.sourceObject),
                NavMeshBuildSourceShape.Box => Of(PrimitiveType.Cube, source.size),
                NavMeshBuildSourceShape.Sphere => Of(PrimitiveType.Sphere, source.size),
                NavMeshBuildSourceShape.Capsule => Of(PrimitiveType.Capsule, source.size),
                _ => (new Vector3[0], new int[0], Vector3.one),
            };
            var owner = source.component ? source.component.gameObject : null;
            file.WriteLine($"o {(owner ? owner.name : "unnamed")}");
            file.WriteLine($"g {LayerMask.LayerToName(owner ? owner.layer : 0)}");
            foreach (var local in points)
            {
                var point = source.transform.MultiplyPoint3x4(Vector3.Scale(local, scale));
                file.WriteLine(Invariant($"v {point.x:R} {point.y:R} {point.z:R}"));
            }
            int flip = source.transform.determinant < 0 ? 1 : 0; // a mirror turns faces over
            for (int at = 0; at < corners.Length; at += 3)
                file.WriteLine($"f {first + corners[at + flip]} {first + corners[at + 1 - flip]} {first + corners[at + 2]}");
            first += points.Length;
        }
    }

    static (Vector3[], int[], Vector3) Of(Mesh mesh, Vector3 scale) => (mesh.vertices, mesh.triangles, scale);

    static (Vector3[], int[], Vector3) Of(PrimitiveType type, Vector3 size)
    {
        var sample = GameObject.CreatePrimitive(type);
        var mesh = sample.GetComponent<MeshFilter>().sharedMesh;
        Object.DestroyImmediate(sample);
        var own = mesh.bounds.size;
        return Of(mesh, new Vector3(size.x / own.x, size.y / own.y, size.z / own.z));
    }

    static (Vector3[], int[], Vector3) Of(TerrainData terrain)
    {
        int side = terrain.heightmapResolution;
        var heights = terrain.GetHeights(0, 0, side, side);
        var points = new Vector3[side * side];
        var corners = new List<int>();
        for (int at = 0; at < points.Length; at++)
        {
            int x = at % side, z = at / side;
            points[at] = new Vector3(x, heights[z, x], z);
            if (x < side - 1 && z < side - 1 && !terrain.IsHole(x, z))
                corners.AddRange(new[] { at, at + side, at + side + 1, at, at + side + 1, at + 1 });
        }
        return (points, corners.ToArray(), terrain.heightmapScale);
    }
}
